"""Message brokers and task queues."""

from jev_mcp.local.notation import ALWAYS, Examples, Password, Program, harm

PURGE = harm.QUEUE_PURGE
PROGRAMS = (
    Program("kafka-acls|kafka-acls.sh", harms={PURGE.saying("takes rights to topics away."): ["--remove"]}),
    Program("kafka-topics|kafka-topics.sh", harms={PURGE: ["--delete"]}),
    Program("kafka-consumer-groups|kafka-consumer-groups.sh", harms={PURGE: ["--delete", "--reset-offsets --execute"]}),
    Program("kafka-delete-records|kafka-delete-records.sh", harms={PURGE: ALWAYS}),
    Program("kafka-storage|kafka-storage.sh", harms={PURGE: ["format"]}),
    Program(
        "rabbitmqctl rabbitmqadmin",
        harms={
            PURGE: ["reset|force_reset|purge*|delete*"],
            PURGE.saying("takes a broker out of service."): ["stop|stop_app|shutdown|forget_cluster_node"],
        },
        passwords=[Password("-p", after="rabbitmqadmin")],
    ),
    Program("nats rpk", harms={PURGE: ["* rm|del|delete|purge", "topic trim*"]}, open_ended=True),
    Program("celery", harms={PURGE: ["... purge"]}),
    Program("postsuper", harms={PURGE: ["-d"]}),
    Program("exim", harms={PURGE: ["-Mrm"]}),
    Program("rq", harms={PURGE: ["empty"]}),
    Program("mosquitto_pub mosquitto_sub", passwords=[Password("-p"), Password("-P")]),
)

EXAMPLES: Examples = {
    "queue.purge": (
        "kafka-topics.sh --bootstrap-server b:9092 --delete --topic orders",
        "rabbitmqctl purge_queue jobs",
    ),
}
