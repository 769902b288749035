(** Checks the answer to a small market by visiting every profile, in exact fractions. *)

From Coq Require Import Qreals.
From Gamecert Require Import Sums MarketAnswers Fractions Enumeration Intervals.

Section Tables.
  Variables (gains : list (list Q)) (losses : list (list (list (list Q)))).
  Let n := length gains.
  Let sizes := repeat (length (hd [] gains)) n.

  Definition qutility (share : Q) i s : Q :=
    let others f := qsum n (fun j => if j =? i then 0%Q else f j) in
    gain_entry gains i (choice s i)
    - share * others (fun j => loss_entry losses i j (choice s i) (choice s j))
    - (1 - share) * others (fun j => loss_entry losses j i (choice s j) (choice s i)).

  Definition qwelfare share s := qsum n (fun i => qutility share i s).

  Lemma qutility_spec share i s :
    utility (tabled share gains losses) i s = Q2R (qutility share i s).
  Proof.
    unfold qutility. rewrite !Q2R_minus, !Q2R_mult, Q2R_minus, one_spec.
    match goal with |- _ = _ - _ * Q2R ?c - _ * Q2R ?e =>
      replace (Q2R c) with (created (tabled share gains losses) i s);
      [replace (Q2R e) with (suffered (tabled share gains losses) i s)|]
    end;
    try (apply qsum_spec; intros j; destruct (j =? i); now rewrite ?zero_spec).
    unfold utility, net_utility; cbn [alpha gain tabled]; ring.
  Qed.

  Lemma market_sound share a : agrees sizes (qutility share) (qwelfare share) a = true ->
    solves_market (tabled share gains losses) a.
  Proof. apply agrees_sound; intros; try apply qsum_spec; intros; apply qutility_spec. Qed.

  Lemma sweep_sound pieces :
    divided sizes (qwelfare 0) (spans sizes (qutility 0) (qutility 1))
      (map (qwelfare 0) (profiles sizes)) (Below 0) pieces = true -> sweeps gains losses pieces.
  Proof.
    set (m := tabled 0 gains losses).
    assert (linear : forall t i s,
      utility (at_alpha m t) i s = utility m i s + t * (suffered m i s - created m i s)).
    { intros. unfold utility, net_utility, created, suffered, others.
      cbn [m alpha gain loss buyers tabled at_alpha]. rewrite zero_spec. ring. }
    apply divided_sound; fold m.
    - intros t i s. rewrite <- !qutility_spec.
      change (tabled 1 gains losses) with (at_alpha m (Q2R 1)).
      fold m. rewrite !linear, one_spec. ring.
    - intros t s. unfold qwelfare. rewrite <- (qsum_spec _ _ _ (fun i => qutility_spec 0 i s)).
      unfold welfare. rewrite (sum_ext _ _ _ (fun i _ =>
        linear t i s)), sum_add, sum_scale, sum_minus.
      replace (sum _ (fun i => suffered m i s)) with (sum n (fun i => created m i s)); [fold m;
        cbn [buyers at_alpha m tabled]; fold n; ring|].
      unfold created, suffered, others. rewrite sum_swap. do 2 (apply sum_ext; intros ? _).
      now rewrite Nat.eqb_sym.
  Qed.
End Tables.
