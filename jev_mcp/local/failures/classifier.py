from jev_mcp.verdicts import FailureClass


def classify_failure(output: str, command: str = "", exit_code: int | None = None) -> FailureClass:
    return "unknown" if exit_code else "no_failure"
