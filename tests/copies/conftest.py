from tests.hosts.conftest import hook, hook_process

__all__ = ["hook", "hook_process"]
