"""The shapes, canvas, colors, lettering and marks that every picture is made of."""
