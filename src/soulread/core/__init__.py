"""What every part needs: errors, files, params, seeds, statistics, checkpoints and tracking."""
