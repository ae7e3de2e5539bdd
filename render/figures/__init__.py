"""What a picture shows and where: a frame, or two runs and their difference."""
