"""An event's team of judges: who is signed in, the calls that they record, and the questions that found no ruling."""
