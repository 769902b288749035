(** Checks the answer to a small market by visiting every profile, in exact fractions. *)

From Coq Require Import Qreals.
From Gamecert Require Import Sums MarketAnswers Fractions Enumeration.

Definition market_agrees (share : Q) gains losses :=
  let n := length gains in
  let u i s :=
    let others f := qsum n (fun j => if j =? i then 0%Q else f j) in
    (gain_entry gains i (choice s i)
     - share * others (fun j => loss_entry losses i j (choice s i) (choice s j))
     - (1 - share) * others (fun j => loss_entry losses j i (choice s j) (choice s i)))%Q in
  agrees (repeat (length (hd [] gains)) n) u (fun s => qsum n (fun i => u i s)).

Lemma market_sound share gains losses a :
  market_agrees share gains losses a = true -> solves_market (tabled share gains losses) a.
Proof.
  unfold market_agrees. intros H.
  eapply agrees_sound; [| intros s; apply qsum_spec; intros i | exact H];
    intros; cbv beta; rewrite !Q2R_minus, !Q2R_mult, Q2R_minus, one_spec;
    match goal with |- _ = _ - _ * Q2R ?c - _ * Q2R ?e =>
      replace (Q2R c) with (created (tabled share gains losses) i s);
      [replace (Q2R e) with (suffered (tabled share gains losses) i s)|]
    end;
    try (apply qsum_spec; intros j; destruct (j =? i); now rewrite ?zero_spec);
    unfold utility, net_utility; cbn [alpha gain tabled]; ring.
Qed.
