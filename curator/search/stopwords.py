"""Words that occur in any coding session, and so say little about a text.

They are listed as `terms` gives them, because stemming them would cost every prompt 7 ms.
"""

STOPWORDS = frozenset(
    """
    abl abov actual add ahead alreadi anoth anyth around ask away back bad befor below best better
    between big bit both break bring call can't cannot case chang check class clean code come
    comment continu correct creat current day default differ done down easi either els end enough
    even everyth exampl explain far feel few file find fine first fix function get give go good got
    great happen hard help idea insid issu keep kind know last later least leav less let like line
    list littl long look lot made make mani may mayb mean method might more most move much name need
    new next nice noth number off ok okay old onc one open other out over own page part peopl place
    point possibl pretti problem put quick quit read real realli remov renam return right run said
    same say see seem send set short show side simpl sinc small some someon someth sort start still
    stuff such take tell text thank thing think though three through time today top tri turn two
    type under until up updat valu variabl wait want way well whether whi who whole won't work write
    wrong year yes yet
    くだ さい した して する ださ です ます 一下 一个 不是 不要 为什 什么 代码 使用 函数 可以
    已经 帮我 应该 怎么 我们 文件 时候 是不 没有 现在 看看 继续 这个 这些 那个 问题 需要
    """.split()
)
