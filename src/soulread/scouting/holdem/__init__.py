"""Scouting a player in hold'em hand histories."""
