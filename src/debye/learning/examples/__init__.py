"""What the user said: examples, rejections and counts, in the pages' own spelling."""
