"""Home Assistant's template functions, for a worker that has no Home Assistant."""

from . import states, times, values

FUNCTIONS = states.FUNCTIONS | times.FUNCTIONS | values.FUNCTIONS
FILTERS = states.FILTERS | times.FILTERS | values.FILTERS
TESTS = states.TESTS | times.TESTS | values.TESTS
