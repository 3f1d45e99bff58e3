import pytest

from alpha_site.translating import simplified


@pytest.mark.parametrize(
    ("taiwan", "mainland"),
    [
        ("防毒面具", "防毒面具"),
        ("恢復原本的算法，或按「復原」", "恢复原本的算法，或按“撤销”"),
        ("新的影片", "新的影片"),
        ("這份行程", "这份行程"),
        ("路上的遮蔽", "路上的遮蔽"),
        ("伺服器上的資料包", "服务器上的数据包"),
    ],
)
def test_a_games_word_is_not_taken_for_a_computing_term(taiwan, mainland):
    assert simplified(taiwan) == mainland
