"""Parameters, weight files, random streams and the kernel decorator. Private."""
