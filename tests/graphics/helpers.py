"""Strategies and measurements that the tests of the graphics share."""

from hypothesis import strategies as st
from PIL import Image

from avtts.render.scene import Rectangle

WORDS = ("في", "الأخبار", "إِنَّ", "بِالمُفْرَدَاتِ", "لِأَيٍّ", "٣٤°", "3.5%", "BBC", "(Ågjy)", "والمستشفيات")
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join)
sizes = st.sampled_from([(320, 180), (640, 360), (270, 480), (400, 400), (400, 500), (480, 360)])
directions = st.sampled_from(["rtl", "ltr"])


def get_opaque_bounds(node):
    """Return the rectangle that `node` covers apart from its shadow, or None."""
    alpha = node.image.convert("RGBA").getchannel("A")
    if not (box := alpha.point(lambda value: value > 127).getbbox()):
        return None
    bounds = Rectangle(node.left + box[0], node.top + box[1], box[2] - box[0], box[3] - box[1])
    return bounds.intersect(node.clip or bounds)


def is_inside(inner, outer):
    return inner.intersect(outer) == inner


def composite_nodes(nodes, size):
    """Return the RGBA frame of `size` that shows opaque `nodes`."""
    frame = Image.new("RGBA", size)
    for node in nodes:
        clip = node.clip or Rectangle(0, 0, *size)
        layer = Image.new("RGBA", clip.size)
        layer.paste(node.image, (node.left - clip.left, node.top - clip.top))
        frame.alpha_composite(layer, (clip.left, clip.top))
    return frame
