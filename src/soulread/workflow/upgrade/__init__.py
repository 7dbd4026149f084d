"""Bringing a workspace that an earlier release made up to this one."""
