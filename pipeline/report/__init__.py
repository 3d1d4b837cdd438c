"""Reports. A game gives an outline, `compose` runs its queries, and a renderer draws the result."""
