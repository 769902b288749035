(** trade.lemma2: For all $s, b, p \in [0, 1]$, $E[\widehat{GFT}(p)] = GFT(p)$. *)

From Coq Require Import Lra Classical_Prop.
From Coquelicot Require Import Coquelicot.
From Gamecert Require Import Analysis Trade.

(** The estimator's coin and its draw are independent and uniform on [0, 1]. *)
Definition statement : Prop :=
  forall s b p, in_unit s -> in_unit b -> in_unit p ->
    let estimate coin draw := estimate_gft p coin draw s b in
    let mean coin := integral 0 1 (estimate coin) in
    integrable 0 1 mean (fun coin => integrable 0 1 (estimate coin) (fun _ => True)) /\
    integral 0 1 mean = gft p p s b.

Lemma two_levels cut x y f (D : R -> Prop) area : in_unit cut -> area = cut * x + (1 - cut) * y ->
  (forall u, 0 < u < cut -> D u /\ f u = x) -> (forall u, cut < u < 1 -> D u /\ f u = y) ->
  has_area 0 1 f D area.
Proof.
  intros [] -> X Y. apply has_area_join with cut.
  - apply has_area_intro with (fun _ => x); trivial. rewrite <- (Rminus_0_r cut) at 2.
    apply @is_RInt_const.
  - apply has_area_intro with (fun _ => y); trivial. apply @is_RInt_const.
Qed.

Theorem proved : statement.
Proof.
  unfold statement, in_unit. intros s b p S B P. destruct (classic (s <= p <= b)) as [trade|none].
  - (* The probe trades for the draws above s/p, or for those below (b − p)/(1 − p). *)
    assert (exists low, in_unit low /\ low * p = s) as (low & L & <-).
    { unfold in_unit. destruct (Req_dec p 0); [exists 0; lra | exists (s / p)].
      assert (s / p * p = s) by now field. nra. }
    assert (exists high, in_unit high /\ p + high * (1 - p) = b) as (high & H & <-).
    { unfold in_unit. destruct (Req_dec p 1); [exists 0; lra | exists ((b - p) / (1 - p))].
      assert ((b - p) / (1 - p) * (1 - p) = b - p) by (field; lra). nra. }
    apply (two_levels p (1 - low) high); trivial; [unfold gft; branches; lra | |]; intros coin C;
      [apply (two_levels low 0 1) | apply (two_levels high 1 0)]; trivial; try lra;
      intros draw D; (split; [easy|]); unfold estimate_gft, in_unit in *; branches; nra.
  - apply (two_levels p 0 0); trivial; [unfold gft; branches; lra | |]; intros coin C;
      apply (two_levels 0 0 0); unfold in_unit; try lra;
      intros draw D; (split; [easy|]); unfold estimate_gft; branches; nra.
Qed.
