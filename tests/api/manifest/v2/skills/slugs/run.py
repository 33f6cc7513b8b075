# /// script
# dependencies = ["idna"]
# ///
import idna
import six
