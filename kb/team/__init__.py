"""The team's private records: people and sign-ins, draft rulings, players' questions, and judges' calls."""
