def all_news(reader):
    return []
