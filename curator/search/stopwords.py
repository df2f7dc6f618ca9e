"""Words that occur in any coding session, and so say little about a text."""

from curator.memory.terms import terms

STOPWORDS = frozenset(
    terms(
        """
        able above actually add ahead already another any anything around ask away back bad before
        below best better between big bit both break bring call can't cannot case change check class
        clean code come comment continue correct create current day default different done down easy
        either else end enough even everything example explain far feel few file find fine first fix
        function get give go going good got great happen hard help idea inside issue keep kind know
        last later least leave less let like line list little long look lot made make many may maybe
        mean method might more most move much name need new next nice nothing number off ok okay old
        once one open other out over own page part people place point possible pretty problem put
        quick quite read real really remove rename return right run said same say see seem send set
        short show side simple since small some someone something sort start still stuff such take
        tell text thank thing think those though three through time today top try turn two type
        under until up update value variable wait want way well whether who whole why won't work
        write wrong year yes yet
        一下 一个 这个 那个 这些 什么 怎么 为什 可以 需要 应该 已经 现在 我们 帮我 是不
        不是 不要 没有 时候 问题 文件 代码 函数 继续 看看 使用 して した する ます です ください
        """
    )
)
