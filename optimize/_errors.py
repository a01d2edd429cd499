"""The error for a run that its surroundings stopped."""


class RunError(RuntimeError):
    """A full disk, a lost cluster or the like. The run is intact and can be resumed."""
