"""The files of the maze world: configs, hex mazes and micromouse mazes."""
