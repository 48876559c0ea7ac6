"""From text to `irls.ir`. The only user of lark. Parsing never fails: it gives what it could read, and problems."""
