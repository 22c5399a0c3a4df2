"""Work on lines that every step shares: joining and cutting them, broken words, and how a caption opens."""
