"""Every file under reports/, declared once for the diff, the sweep, the flows and the report."""
