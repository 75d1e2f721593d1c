"""Options that take several values, as in A,B."""


def comma_list(listed: str) -> list[str]:
    return [item.strip() for item in listed.replace("，", ",").split(",") if item.strip()]
