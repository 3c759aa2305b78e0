"""Names that tell runs apart, even in the UI's narrow column."""

from collections.abc import Mapping

from stichos.storage import as_unicode, digest
from stichos.tracking.store import Store, explained

NAME = "stichos.name"  # a tag: a digest of how the name begins, and how many names have begun so
_VISIBLE = 14  # letters that the column is sure to show
_LONGEST_SETTING = 30


@explained()
def distinct_name(store: Store, name: str, params: Mapping[str, object]) -> tuple[str, dict[str, str]]:
    """A name, and the tags that its run needs.

    One that begins like an earlier run's gets a number in front, and ends with up to two settings that have changed.
    """
    start = digest(name[:_VISIBLE])[:8]
    found = store.client.search_runs([store.experiment_id], f"tags.`{NAME}` LIKE '{start} %'", max_results=1)
    if not found:
        return name, {NAME: f"{start} 1"}
    earlier, number = found[0].data.params, int(found[0].data.tags[NAME].split()[1]) + 1
    changed = {
        key: f"{key}={value}"
        for key, value in params.items()
        if earlier.get(key, as_unicode(str(value))) != as_unicode(str(value))
    }
    # The settings of a group change with the group.
    own = [one for key, one in changed.items() if "." not in key or key.partition(".")[0] not in changed]
    shown = [one for one in own if len(one) <= _LONGEST_SETTING][:2]
    return " ".join([f"({number})", name, *shown]), {NAME: f"{start} {number}"}
