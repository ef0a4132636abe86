"""The rules desk: signing in, drafting and publishing rulings, and players' questions."""
