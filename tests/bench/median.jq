# The median of an array of numbers that is not empty.
def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
