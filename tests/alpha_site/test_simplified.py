import pytest

from alpha_site.translating import simplified


@pytest.mark.parametrize(
    ("traditional", "mainland"),
    [
        ("玩家資料", "玩家资料"),
        ("紀錄", "记录"),
        ("自訂", "自定义"),
        ("還原預設", "恢复默认"),
        ("存取", "存取"),
        ("權杖", "权杖"),
        ("它的權杖會失效", "它的令牌会失效"),
        ("第 {row} 列、{column} 欄", "第 {row} 行、{column} 列"),
    ],
)
def test_simplified_chinese_uses_the_mainlands_words(traditional, mainland):
    assert simplified(traditional) == mainland
