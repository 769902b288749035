(** Lemmas on finite lotteries, and lotteries in exact fractions. *)

From Coq Require Export Qreals.
From Coq Require Import Classical_Prop.
From Gamecert Require Export Sums Minimax Fractions.

Section Mean.
  Context {A : Type}.
  Implicit Types (l : list (R * A)) (f g : A -> R).

  Lemma mean_le l f g :
    (forall w x, In (w, x) l -> 0 <= w /\ f x <= g x) -> mean l f <= mean l g.
  Proof.
    induction l as [|[w x] l IH]; simpl; intros H; [lra|].
    apply Rplus_le_compat; [destruct (H w x); [auto | nra] | auto].
  Qed.

  Lemma mean_ext l f g : (forall w x, In (w, x) l -> f x = g x) -> mean l f = mean l g.
  Proof. induction l as [|[w x] l IH]; simpl; intros H; trivial. erewrite IH, H; eauto. Qed.

  Lemma mean_linear l f g c : mean l (fun x => f x + c * g x) = mean l f + c * mean l g.
  Proof. induction l as [|[w x] l IH]; simpl; rewrite ?IH; ring. Qed.

  Lemma mean_const l c : mean l (fun _ => c) = c * mean l (fun _ => 1).
  Proof. induction l as [|[w x] l IH]; simpl; rewrite ?IH; ring. Qed.

  Lemma mean_at_most P l f c : is_lottery P l -> (forall x, P x -> f x <= c) -> mean l f <= c.
  Proof.
    intros [one H] B. rewrite <- (Rmult_1_r c), <- one, <- mean_const.
    apply mean_le. intros w x []%H. auto.
  Qed.

  Lemma above_mean P l f : is_lottery P l -> exists x, P x /\ mean l f <= f x.
  Proof.
    intros [one H]. pose (drawn x := In x (map snd l)).
    destruct (finite_maximum f (map snd l) drawn) as (x & ([w y] & <- & X)%in_map_iff & top);
      trivial.
    - destruct l as [|[w x] l]; [cbn in one; lra | exists x; now left].
    - exists y. split; [now apply (H w)|]. apply (mean_at_most drawn); trivial. split; trivial.
      intros c z Z. split; [now apply H in Z | apply (in_map snd _ _ Z)].
  Qed.
End Mean.

Lemma mean_swap {A B} (l : list (R * A)) (m : list (R * B)) f :
  mean l (fun x => mean m (f x)) = mean m (fun y => mean l (fun x => f x y)).
Proof.
  induction l as [|[w x] l IH]; simpl; [rewrite mean_const; ring|].
  rewrite IH, Rplus_comm, <- mean_linear. apply mean_ext. intros. ring.
Qed.

Section Exact.
  Context {A B : Type} (embed : A -> B).
  Implicit Types l : list (Q * A).

  Definition lift l := map (fun '(w, x) => (Q2R w, embed x)) l.
  Definition qmean l (f : A -> Q) : Q :=
    fold_right (fun '(w, x) rest => Qred (w * f x + rest)) 0%Q l.

  Definition proper (test : A -> bool) l : bool :=
    Qeq_bool (qmean l (fun _ => 1%Q)) 1 && forallb (fun '(w, x) => Qle_bool 0 w && test x) l.

  Lemma qmean_spec l f g : (forall w x, In (w, x) l -> f (embed x) = Q2R (g x)) ->
    mean (lift l) f = Q2R (qmean l g).
  Proof.
    induction l as [|[w x] l IH]; intros H; [exact (eq_sym zero_spec)|].
    change (Q2R w * f (embed x) + mean (lift l) f = Q2R (Qred (w * g x + qmean l g))).
    erewrite reduced_spec, Q2R_plus, Q2R_mult, IH, H; eauto with datatypes.
  Qed.

  Lemma proper_members test l w x :
    proper test l = true -> In (w, x) l -> 0 <= Q2R w /\ test x = true.
  Proof.
    intros [_ H]%andb_prop I. rewrite forallb_forall in H.
    apply H, andb_prop in I as [W%le_spec T]. now rewrite zero_spec in W.
  Qed.

  Lemma proper_spec test (P : B -> Prop) l :
    (forall x, test x = true -> P (embed x)) -> proper test l = true -> is_lottery P (lift l).
  Proof.
    intros T H. split.
    - apply andb_prop in H as [E%eq_spec _]. rewrite one_spec in E.
      rewrite (qmean_spec l _ (fun _ => 1%Q)); auto using one_spec.
    - intros c y ([w x] & [= <- <-] & []%(proper_members test))%in_map_iff; auto.
  Qed.
End Exact.
