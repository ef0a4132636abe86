"""The pages of an event's judges, and what their calls add to the pages of the site."""
