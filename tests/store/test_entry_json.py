"""What is stored comes back whole, whichever fields the records have."""

from hypothesis import given
from hypothesis import strategies as st

from kb.model import Entry
from kb.store import entry_json
from kb.text.styled import BOLD, ITALIC, Styled

PIECE = st.builds(Styled.of, st.text(max_size=5), st.sampled_from([0, BOLD, ITALIC, BOLD | ITALIC]))
st.register_type_strategy(Styled, st.lists(PIECE, max_size=3).map(Styled.join))


@given(st.builds(Entry, **dict.fromkeys(Entry.__dataclass_fields__, ...)))
def test_every_field_of_an_entry_is_kept(entry):
    assert entry_json.load(entry_json.dump(entry)) == entry
