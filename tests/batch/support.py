import csv
import io
import json


def lines(count):
    return "".join(f"record {number}\n" for number in range(1, count + 1))


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def table(text, separator=","):
    return list(csv.DictReader(io.StringIO(text), delimiter=separator))


def states(fake):
    return [request.payload["state"] for request in fake.requests]
