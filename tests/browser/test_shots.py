from tests.browser.acts import *
S='/tmp/team/journal-scratch/'
def test_shots(live_cast, visit):
    c=live_cast
    c.gm.post(f"{c.campaign}pages/", title="吸血鬼")
    body="旅店的主人很和氣。%%他就是兇手%%\n\n來信者：[[吸血鬼]]，~~三具屍體~~ 兩個乘客，受到 1d6 + 2 傷害。\n\n> [!secret]- 只給主持人\n> 鑰匙在井底。\n\n| 1d6 + 2 | 天氣 |\n|-|-|\n| 3-5 | 晴 %%假的%% |\n| 6-8 | [[吸血鬼]] |\n\n| 1d6+力量 | 遭遇 |\n|-|-|\n| 1-6 | 狼 |"
    p=c.gm.post(f"{c.campaign}pages/", title="旅店", body=body, visibility="table")["id"]
    gm=visit(f"pages/{p}/", c.gm, locale="zh-TW"); gm.screenshot(path=S+'1.png')
    mei=visit(f"{c.campaign}table/", c.mei, phone=True, locale="zh-TW"); mei.set_viewport_size({"width":390,"height":800})
    gm.goto(f"/{c.campaign}table/?notes={p}")
    gm.locator("th button").click(); gm.locator(".unrollable").scroll_into_view_if_needed(); gm.wait_for_timeout(1500); gm.screenshot(path=S+'2.png')
    c.gm.call("put", f"{c.campaign}handout/", {"page": p})
    mei.wait_for_selector(".handout"); mei.screenshot(path=S+'3.png'); gm.wait_for_selector(".handout"); gm.screenshot(path=S+'4.png')
    from PIL import Image
    o=Image.new("RGB",(2880,1600))
    for i,xy in zip("1243",[(0,0),(1440,0),(0,800),(1440,800)]): o.paste(Image.open(S+i+'.png'),xy)
    o.resize((2000,1111)).save(S+'all.png')
