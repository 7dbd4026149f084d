"""The hold'em agents, and how they are stored."""
