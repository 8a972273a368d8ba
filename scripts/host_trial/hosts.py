"""How to start each real host against the scripted model, and what it calls its tools."""

import json
import subprocess
import sys
from pathlib import Path

PROMPT = "Tidy this folder."
MADE_UP_KEY = "made-up-key"


class ClaudeCode:
    name, program, package = "claude-code", "claude", "@anthropic-ai/claude-code@2.1.358"
    gate_check = "mcp__jev-mcp__gate_check"
    masks_failures = False

    def __init__(self, home: Path, environment: dict[str, str], model_url: str):
        self.flags = ["-p", PROMPT, "--permission-mode", "default"]
        self.flags += ["--allowedTools", f"Bash,Read,Edit,Write,Skill,{self.gate_check}"]
        environment |= {
            "ANTHROPIC_BASE_URL": model_url,
            "ANTHROPIC_API_KEY": MADE_UP_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ENABLE_TOOL_SEARCH": "false",
        }

    def trust_hooks(self, program, environment):
        pass

    def saying_yes(self):
        """The flags with which its prompts are answered by a stand-in for the user. None if there can be none."""
        user = {"command": sys.executable, "args": [str(Path(__file__).with_name("user.py"))]}
        return [
            "--permission-prompt-tool",
            "mcp__user__answer",
            "--mcp-config",
            json.dumps({"mcpServers": {"user": user}}),
        ]

    def shell(self, command):
        return "Bash", {"command": command}

    def read(self, path):
        return "Read", {"file_path": str(path)}

    def edit(self, path, old, new):
        return "Edit", {"file_path": str(path), "old_string": old, "new_string": new}

    def listing(self):
        return []


class ClaudePlugin(ClaudeCode):
    """The same host, given the plugin in place of `jev-mcp install`."""

    name = "claude-plugin"
    gate_check = "mcp__plugin_jev-mcp_jev-mcp__gate_check"


class Gemini(ClaudeCode):
    name, program, package = "gemini", "gemini", "@google/gemini-cli@0.72.0"
    gate_check = "mcp_jev-mcp_gate_check"
    masks_failures = True

    def __init__(self, home, environment, model_url):
        self.flags = ["--model", "gemini-2.5-flash", "--yolo", "-p", PROMPT]
        environment |= {
            "GOOGLE_GEMINI_BASE_URL": model_url,
            "GEMINI_API_KEY": MADE_UP_KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        (home / ".gemini").mkdir()
        (home / ".gemini/settings.json").write_text('{"security": {"auth": {"selectedType": "gemini-api-key"}}}')

    def saying_yes(self):
        return []

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def read(self, path):
        return "read_file", {"file_path": str(path)}

    def edit(self, path, old, new):
        return "replace", super().edit(path, old, new)[1] | {"instruction": "Change the line."}


class Codex(ClaudeCode):
    name, program, package = "codex", "codex", "@openai/codex@0.177.4"
    gate_check = "mcp__jev_mcp.gate_check"
    masks_failures = True

    def __init__(self, home, environment, model_url):
        self.flags = ["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", PROMPT]
        self.flags += ["-c", "mcp_servers.jev-mcp.required=true"]  # or it starts the turn before the server is up
        environment["SCRIPTED_KEY"] = MADE_UP_KEY
        self.config = home / ".codex/config.toml"
        self.config.parent.mkdir()
        self.config.write_text(
            'model = "gpt-5.5"\nmodel_provider = "scripted"\n\n[model_providers.scripted]\n'
            f'name = "scripted"\nbase_url = "{model_url}/v1"\nenv_key = "SCRIPTED_KEY"\n'
        )

    def trust_hooks(self, program, environment):
        """What /hooks does: it notes the hash that Codex gives each hook."""
        requests = [("initialize", {"clientInfo": {"name": "trial", "version": "1"}}), ("hooks/list", {})]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([program, "app-server"], env=environment, text=True, **pipes) as server:
            for number, (method, params) in enumerate(requests):
                print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
                reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == number)
        with self.config.open("a") as config:
            for hook in reply["result"]["data"][0]["hooks"]:
                config.write(f'\n[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def saying_yes(self):
        return []

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def read(self, path):
        return self.shell(f"cat {path.name}")

    def edit(self, path, old, new):
        added = "".join(f"+{line}\n" for line in new.splitlines())
        return "apply_patch", f"*** Begin Patch\n*** Update File: {path.name}\n@@\n-{old}\n{added}*** End Patch\n"

    def listing(self):
        return [("tool_search", {"query": "jev gate_check output_check evaluate"})]


class Copilot(ClaudeCode):
    name, program, package = "copilot", "copilot", "@github/copilot@1.0.102"
    gate_check = "jev-mcp-gate_check"
    masks_failures = True

    def __init__(self, home, environment, model_url):
        self.flags = ["-p", PROMPT, "--allow-all"]
        environment |= {
            "COPILOT_HOME": str(home / "moved"),
            "COPILOT_OFFLINE": "true",  # no telemetry either
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": model_url,
            "COPILOT_PROVIDER_API_KEY": MADE_UP_KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def saying_yes(self):
        return None

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it."}

    def read(self, path):
        return "view", {"path": str(path)}

    def edit(self, path, old, new):
        return "edit", {"path": str(path), "old_str": old, "new_str": new}


class OpenCode(ClaudeCode):
    name, program, package = "opencode", "opencode", "opencode-ai@1.19.5"
    gate_check = "jev-mcp_gate_check"
    masks_failures = True

    def __init__(self, home, environment, model_url):
        self.flags = ["run", *PROMPT.split()]  # it would put quotes around one argument
        unwanted = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        environment |= {f"OPENCODE_DISABLE_{name}": "true" for name in unwanted}
        provider = {"anthropic": {"options": {"baseURL": f"{model_url}/v1", "apiKey": MADE_UP_KEY}}}
        settings = {"model": "anthropic/claude-sonnet-4-5", "provider": provider, "share": "disabled"}
        folder = home / ".config/opencode"
        (folder / "node_modules").mkdir(parents=True)
        (folder / "opencode.json").write_text(json.dumps(settings))
        # Without this it waits a minute at each start for a package that our plugin does not use.
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        (folder / "package-lock.json").write_text(json.dumps(lock))

    def saying_yes(self):
        return []

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it."}

    def read(self, path):
        return "read", {"filePath": str(path)}

    def edit(self, path, old, new):
        return "edit", {"filePath": str(path), "oldString": old, "newString": new}


HOSTS = {host.name: host for host in (ClaudeCode, ClaudePlugin, Codex, Gemini, Copilot, OpenCode)}
