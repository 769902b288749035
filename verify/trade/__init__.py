"""Azar, Fiat and Fusco, An α-regret analysis of Adversarial Bilateral Trade."""
