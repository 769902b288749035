from gamecert.report.wording import table_lines


def test_columns_line_up_after_wide_characters():
    assert table_lines([["北京", "1"], ["abc", "2"]]) == ["  北京  1", "  abc   2"]
