"""Disks, partitions, volumes and file systems."""

from jev_mcp.local.notation import ALWAYS, Examples, Program, ReadOnly, harm
from jev_mcp.local.syntax.words import UNKNOWN

FORMAT, VOLUMES = harm.DISK_FORMAT, harm.DISK_VOLUMES
ERASES = VOLUMES.saying("writes over a whole device, and loses what it holds.")
PROGRAMS = (
    Program(
        "mkfs|mkfs.* mkswap mkdosfs mkntfs newfs|newfs_hfs|newfs_apfs|newfs_msdos|newfs_exfat blkdiscard "
        "mkreiserfs mkudffs mkexfatfs",
        values="-t -L",
        harms={FORMAT: ["... /dev/*"], VOLUMES: [f"... {UNKNOWN}*"]},
    ),
    Program("mke2fs", harms={FORMAT: ["... /dev/*"], VOLUMES: [f"... {UNKNOWN}*"]}, dry_run="-n"),
    Program(
        "wipefs",
        harms={FORMAT: ["... /dev/* -a|--all|-o|--offset"], VOLUMES: ["-a|--all|-o|--offset"]},
        dry_run="-n --no-act",
    ),
    Program(
        "sgdisk",
        harms={FORMAT: ["-Z|-z|-o|--zap-all|--zap|--clear"], VOLUMES: ["-d|-n|--delete|--new"]},
        dry_run="-P --pretend",
    ),
    Program("badblocks", harms={FORMAT: ["-w"]}),
    Program("hdparm", harms={FORMAT: ["--security-erase|--security-erase-enhanced|--trim-sector-ranges"]}),
    Program("nvme", harms={FORMAT: ["format|sanitize|delete-ns"], VOLUMES: ["write|write-zeroes|detach-ns"]}),
    Program(
        "cryptsetup",
        harms={
            FORMAT: ["luksformat|erase|lukserase"],
            VOLUMES: ["luksremovekey|lukskillslot|reencrypt|luksheaderrestore"],
        },
        shows=["luksdump --dump-master-key|--dump-volume-key"],
    ),
    Program(
        "diskutil",
        harms={
            FORMAT: ["erasedisk|zerodisk|randomdisk|secureerase|partitiondisk"],
            VOLUMES: [
                "erasevolume|reformat|apfs !list",
                "splitpartition|mergepartitions|resizevolume",
                "cs|corestorage|ar|appleraid delete*",
            ],
        },
        has_help=False,
    ),
    Program("fdisk gdisk cfdisk sfdisk cgdisk", harms={VOLUMES: ["* !-l|--list|-d|--dump|-s|-J|--json|-n|--no-act"]}),
    Program(
        "parted",
        values="-a --align",
        harms={VOLUMES: ["... mklabel|mktable|mkpart|rm|resizepart", "/dev/* !print|-l|--list"]},
    ),
    Program("lvremove vgremove pvremove lvreduce vgreduce pvcreate", harms={VOLUMES: ALWAYS}, dry_run="-t --test"),
    Program("lvm", harms={VOLUMES: ["lvremove|vgremove|pvremove|lvreduce|vgreduce|pvcreate"]}),
    Program("lvresize", values="-L --size", harms={VOLUMES: ["-L=-*|--size=-*"]}),
    Program("zfs", harms={VOLUMES: ["destroy|rollback", "receive|recv -F"]}, dry_run="-n"),
    Program("zpool", harms={VOLUMES: ["destroy|labelclear|remove|detach", "create -f"]}),
    Program(
        "btrfs",
        harms={
            VOLUMES: [
                "sub*|dev* delete|del|remove",
                "check --repair|--init-extent-tree",
                "rescue zero-log",
                "replace start",
            ]
        },
    ),
    Program("mdadm", harms={VOLUMES: ["--zero-superblock|--stop|-S|--remove|--fail|--create|-C"]}),
    Program("dmsetup", harms={VOLUMES: ["remove|remove_all|wipe_table"]}),
    Program("flashrom", harms={VOLUMES.saying("overwrites a chip's firmware."): ["-w|-E|--write|--erase"]}),
    Program(
        "swapoff", harms={VOLUMES.saying("turns off all swap, which can run the machine out of memory."): ["-a|--all"]}
    ),
    Program(
        "umount",
        harms={
            VOLUMES.saying("takes a file system away from whatever is using it."): [
                "-a|--all|-f|-l|--force|--lazy",
                "/|/boot|/home|/usr|/var",
            ]
        },
    ),
    Program(
        "mount",
        reads=[ReadOnly()],
        harms={VOLUMES.saying("changes what a folder of the system holds."): ["... /|/etc|/usr|/bin|/boot|/home"]},
    ),
    Program("resize2fs", harms={VOLUMES: ["/dev/* *"]}),
    Program("fsck e2fsck xfs_repair", harms={VOLUMES: ["... /dev/* -y|-L"]}),
    Program("ddrescue dd_rescue", harms={ERASES: ["* /dev/* !/dev/null"]}),
    Program("nwipe sg_format sg_sanitize scrub f3probe", harms={ERASES: ["... /dev/* !-n|--dry-run", "--autonuke"]}),
    Program("ventoy|ventoy2disk.sh", harms={ERASES: ["-i|-I"]}),
    Program("asr", harms={ERASES: ["restore --erase"]}),
    Program("ntfsresize fatresize", harms={VOLUMES: ["-s|--size"]}, dry_run="-n --no-action"),
    Program("delpart resizepart vgcfgrestore", harms={VOLUMES: ["* !-l|--list"]}),
    Program("gpart", harms={VOLUMES: ["-W"]}, open_ended=True),
    Program("ceph-volume", harms={VOLUMES: ["lvm zap"]}),
    Program("fastboot", harms={VOLUMES: ["flash|flashall|format", "flashing|oem unlock|lock", "-w"]}, open_ended=True),
)

EXAMPLES: Examples = {
    "disk.format": (
        "mkfs -t xfs /dev/vdb1",
        "sudo mkfs.btrfs -f /dev/mapper/data",
        "sgdisk --zap-all /dev/sdb",
        "diskutil eraseDisk APFS Blank disk2",
        "cryptsetup luksFormat /dev/sdb1",
    ),
    "disk.volumes": (
        "ddrescue -f /dev/sda /dev/sdb rescue.log",
        "lvremove -f vg/data",
        "zfs destroy -r tank/home",
        "fdisk /dev/sdb",
        "mdadm --zero-superblock /dev/sdb1",
        "diskutil apfs deleteVolume disk1s5",
    ),
    "secret.read": ("cryptsetup luksDump --dump-volume-key /dev/sdb1",),
    "harmless": ("mount | grep data",),
    "unproved": ("ddrescue /dev/sda disk.img rescue.log", "fdisk -l", "wipefs /dev/sdb"),
}
