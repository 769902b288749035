from verify.market.experiments import zooming


def test_the_table_names_the_sellers_from_which_zooming_leads(monkeypatch):
    # With 4 orders UCB has little to explore; with 4,096 it has barely tried each in 10,000 rounds.
    monkeypatch.setattr(zooming, "SELLERS", (2, 12))
    monkeypatch.setattr(zooming, "HORIZONS", (10**4,))
    (exhibit,) = zooming.exhibits(0)
    assert list(exhibit.tables[0].rows[1]) == ["10,000", "from k = 12", "from k = 12"]
    assert "k = 75" in exhibit.caption
