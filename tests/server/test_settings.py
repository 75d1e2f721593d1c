import pytest

from csnb import CsnbError
from csnb.server.settings import ServerSettings


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example.com"])
def test_other_addresses_need_a_token_or_an_explicit_choice(host):
    with pytest.raises(CsnbError, match="CSNB_TOKEN"):
        ServerSettings(host=host)
    assert ServerSettings(host=host, token="s3cret").allowed_hosts is None
    assert ServerSettings(host=host, no_token=True).allowed_hosts is None


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_needs_none(host):
    assert host in ServerSettings(host=host).allowed_hosts


@pytest.mark.parametrize(
    "settings", [{"token": ""}, {"token": "two words"}, {"token": "密码"}, {"port": 65536}, {"workers": 0}]
)
def test_bad_settings(settings):
    with pytest.raises(CsnbError, match="must be"):
        ServerSettings(**settings)
