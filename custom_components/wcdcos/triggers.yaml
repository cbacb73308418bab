# Written by scripts/strings from strings/*.yaml.
{}
