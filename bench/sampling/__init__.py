"""The lab's side of measuring: it starts and watches workers, and gives rivals their turns."""
