from kb.curate.written import file_written_rulings as file_house_rulings

__all__ = ["file_house_rulings"]
