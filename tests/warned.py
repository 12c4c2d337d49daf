"""What `fdtd check` warns of."""


def check_warnings(fdtd, config):
    """Also of a config that is too large for this machine's memory."""
    process = fdtd("check", fdtd.write(config), "--backend", "cpu", status=None)
    assert process.returncode == 0 or "memory" in process.stderr, process.stderr
    lines = process.stderr.splitlines()
    return [line for line in lines if line.startswith("warning:")]
