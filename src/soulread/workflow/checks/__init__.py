"""Great Expectations suites, one for each generated dataset."""
