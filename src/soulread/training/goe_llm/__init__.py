"""GOE-LLM: a language model trained on a mixture of best responses."""
