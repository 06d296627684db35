"""Compares output with the part of it that a test cares about."""


def assert_has(got, want, where="$"):
    """Objects may have more keys than wanted; lists must have the same length and order."""
    if got == want:
        return
    if isinstance(want, dict) and isinstance(got, dict):
        for key, value in want.items():
            assert key in got, f"{where}.{key} is missing"
            assert_has(got[key], value, f"{where}.{key}")
    elif isinstance(want, list) and isinstance(got, list):
        assert len(got) == len(want), f"{where} has {len(got)} items, not {len(want)}"
        for i, value in enumerate(want):
            assert_has(got[i], value, f"{where}[{i}]")
    else:
        raise AssertionError(f"{where} is {got!r}, not {want!r}")
