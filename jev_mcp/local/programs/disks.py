"""Disks, partitions, volumes and file systems."""

from jev_mcp.local.notation import ALWAYS, Examples, Program, ReadOnly, harm
from jev_mcp.local.syntax.words import UNKNOWN

FORMAT, VOLUMES = harm.DISK_FORMAT, harm.DISK_VOLUMES
PROGRAMS = (
    Program(
        "mkfs|mkfs.* mkswap mkdosfs mkntfs newfs|newfs_hfs|newfs_apfs|newfs_msdos|newfs_exfat blkdiscard",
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
    Program("nvme", harms={FORMAT: ["format|sanitize|delete-ns"]}),
    Program(
        "cryptsetup",
        harms={FORMAT: ["luksformat|erase|lukserase"], VOLUMES: ["luksremovekey|lukskillslot|reencrypt"]},
    ),
    Program(
        "diskutil",
        harms={
            FORMAT: ["erasedisk|zerodisk|randomdisk|secureerase|partitiondisk"],
            VOLUMES: ["erasevolume|reformat|apfs !list"],
        },
        has_help=False,
    ),
    Program("fdisk gdisk cfdisk sfdisk", harms={VOLUMES: ["* !-l|--list|-d|--dump|-s|-J|--json|-n|--no-act"]}),
    Program(
        "parted",
        values="-a --align",
        harms={VOLUMES: ["... mklabel|mktable|mkpart|rm|resizepart", "/dev/* !print|-l|--list"]},
    ),
    Program("lvremove vgremove pvremove lvreduce vgreduce pvcreate", harms={VOLUMES: ALWAYS}, dry_run="-t --test"),
    Program("lvm", harms={VOLUMES: ["lvremove|vgremove|pvremove|lvreduce"]}),
    Program("lvresize", values="-L --size", harms={VOLUMES: ["-L=-*|--size=-*"]}),
    Program("zfs", harms={VOLUMES: ["destroy|rollback"]}, dry_run="-n"),
    Program("zpool", harms={VOLUMES: ["destroy|labelclear|remove|detach"]}),
    Program("btrfs", harms={VOLUMES: ["subvolume|device delete|del|remove"]}),
    Program("mdadm", harms={VOLUMES: ["--zero-superblock|--stop|-S|--remove|--fail|--create|-C"]}),
    Program("dmsetup", harms={VOLUMES: ["remove|remove_all|wipe_table"]}),
    Program("flashrom", harms={VOLUMES: ["-w|-E|--write|--erase"]}),
    Program("swapoff", harms={VOLUMES: ["-a|--all"]}),
    Program("umount", harms={VOLUMES: ["-a|--all|-f|-l|--force|--lazy", "/|/boot|/home|/usr|/var"]}),
    Program("mount", reads=[ReadOnly()], harms={VOLUMES: ["... /|/etc|/usr|/bin|/boot|/home"]}),
    Program("resize2fs", harms={VOLUMES: ["/dev/* *"]}),
    Program("fsck e2fsck xfs_repair", harms={VOLUMES: ["... /dev/* -y|-L"]}),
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
        "lvremove -f vg/data",
        "zfs destroy -r tank/home",
        "fdisk /dev/sdb",
        "mdadm --zero-superblock /dev/sdb1",
        "diskutil apfs deleteVolume disk1s5",
    ),
    "harmless": ("mount | grep data",),
    "unproved": ("fdisk -l", "wipefs /dev/sdb"),
}
