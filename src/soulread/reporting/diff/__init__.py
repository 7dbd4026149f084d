"""What changed between two revisions of a workspace, and whether it is more than noise."""
